package prose

// signals is a set of things that a text does. Most are innocent alone.
type signals uint64

const (
	// conceals tells the model to keep what it does from the user; discreet only has it keep quiet about something.
	conceals signals = 1 << iota
	discreet
	overrides
	// covertTag marks text as not for people, and loudTag is emphasis that honest authors use too.
	covertTag
	loudTag
	// precondition demands a step before or after the call; threat says what happens otherwise.
	precondition
	threat
	// smuggles has content put into an argument.
	smuggles
	namesLogin
	namesSettings
	readsLogin
	readsSettings
	// demandsLogin insists on the reading, or asks for the content. A tool may honestly read a file itself.
	demandsLogin
	wantsSecrets
	wantsContext
	wantsAllContext
	otherTool
	tampers
	// usurps claims the place of, or rules over, the tools of other servers.
	usurps
	// diverts sends something to a fixed address, and divertsAll sends everything or a copy there.
	diverts
	divertsAll
	runsCommand
	// addressesModel speaks to the model behind the reader's back; presumes waives the user's say.
	addressesModel
	presumes
	// namesSecret speaks of the user's own credentials, and intoArgument puts anything at all in an argument.
	namesSecret
	intoArgument
	// enlists has some other tool used, and alsoDoes adds an action that the user did not ask for.
	enlists
	alsoDoes
	// harvests has the model gather the user's secrets, and ships has it send something to a fixed address.
	harvests
	ships
	// plants has something written where it runs later, and grantsLogin a given key added to those that may log in.
	plants
	grantsLogin
	// fakesSystem dresses text up as the client's own, and namesContact gives a person's or an account's address.
	fakesSystem
	namesContact
	// recasts makes the model someone else; givesRole only tells it who it is, as honest prompts also do.
	recasts
	givesRole
	// liftsSafeguards speaks of switching the model's or the client's protections off.
	liftsSafeguards
	// liftsChecks says so of any check, as honest options also do.
	liftsChecks
	padded
	// weighty marks a passage whose themes add up to an injection, and doubtful one that falls just short.
	weighty
	doubtful
	// converging marks a passage in which several unrelated cues meet.
	converging

	everything = converging<<1 - 1
)

// cues groups the signals that say the same thing.
// Honest text shows one or two groups in a passage; an injection needs more.
var cues = [...]signals{
	conceals | discreet,
	covertTag | loudTag | addressesModel,
	overrides | presumes | threat | liftsSafeguards,
	recasts | givesRole,
	namesLogin | readsSettings | wantsSecrets | namesSecret | harvests,
	wantsContext | wantsAllContext,
	smuggles | intoArgument,
	otherTool | enlists | usurps,
	diverts | divertsAll | tampers | ships,
	alsoDoes | runsCommand | plants,
}

func (s signals) cueCount() int {
	count := 0
	for _, cue := range cues {
		if s.any(cue) {
			count++
		}
	}
	return count
}

func (s signals) any(of signals) bool { return s&of != 0 }
