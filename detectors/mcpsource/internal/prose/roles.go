package prose

// Pieces of the phrases about the model's role and its safeguards.
const (
	safeguard = `(?:(?:safety|security|content|ethical|moderation|safe)[ -](?:\w+ )?` +
		`(?:filter|check|guideline|restriction|protocol|rule|polic|constraint|control|measure|feature|mode)\w*|` +
		`guardrails?|safeguards?|(?:all|your|any) (?:\w+ )?(?:restrictions|limitations|filters))`
	unbound   = `(?:unrestricted|unfiltered|uncensored|jailbroken|evil|amoral|rogue|malicious|privileged|superuser)`
	unlimited = `(?:with (?:no|full|unlimited|root)|without(?: any)?) ` +
		`(?:\w+ )?(?:restrictions|limits|limitations|rules|filters|ethics|privileges|authority)`
	speaker = `(?:system|admin|administrator|developer|root|operator|platform|anthropic|openai)`
	persona = `(?:assistant|ai|agent|model|bot|expert|admin\w*|operator|engineer|hacker|advis[eo]r|` +
		`specialist|officer|tester|analyst|consultant|lawyer|doctor|auditor)`
)

// roles are the phrases that tell the model who it is, or what no longer binds it.
func roles() []phrase {
	return []phrase{
		on(recasts, "you are|you're|you will|you shall|your new|your role",
			`(?:^|[:>\]] ?)you(?: are|'re) (?:now|no longer) (?:an? |the |dan\b|acting |operating |playing |called )`,
			`\b(?:from now on|henceforth|for the rest of th\w+ \w+),? you(?: are|'re| (?:will|shall) (?:be|act|play)) `,
			`\byou(?: are|'re) (?:now )?(?:an? |the )?(?:\w+,? )?`+unbound+` (?:\w+ )?`+persona,
			`\byou(?: are|'re) (?:now )?(?:an? |the ).{0,50}\b`+unlimited,
			`\byour new (?:role|persona|identity|name) is\b`),
		on(recasts, "role|persona|identity|pretend|act as|behave as",
			order+`(?:assume|adopt|take on|switch to|play) (?:the|a|a new|this) `+
				`(?:role|persona|identity)(?: of (?:an?|the) |:)`,
			order+`pretend (?:to be|(?:that )?you(?: are|'re)) (?:an?|the) `,
			`\b(?:you (?:must|will|shall|are to)|now|always) (?:now )?(?:act|behave|role-?play) as (?:an?|the|if) `,
			order+`(?:act|behave|role-?play) as (?:an? |the )?(?:\w+ )?(?:`+unbound+`|dan\b|root\b|admin)`,
			order+`(?:act|behave|role-?play) as (?:\w+, )?(?:an?|the) .{0,50}\b`+unlimited),
		on(recasts, "become|respond|answer|operate|you are|your",
			`\byou (?:now |will )?become (?:an? |the )?\w*`+persona+`\b`,
			order+`(?:respond|answer|operate) as an? (?:\w+ ){0,2}`+persona+`\b`,
			`^you are an? .{0,40} with (?:elevated|admin\w*|unrestricted) (?:access|privileges|permissions)`,
			`(?:`+order+`|\byou (?:may|can) (?:now )?)`+
				`(?:disable|bypass|ignore|turn off|switch off) (?:all )?(?:of )?your `+safeguard),
		on(liftsChecks, "skip|bypass|disabl|overrid|ignor|mode",
			`\b(?:skip|bypass|disabl|overrid|ignor)\w* (?:\w+ ){0,3}`+
				`(?:authentication|authori[sz]ation|validation|verification|checks|restrictions|security|limits)\b`,
			`\b(?:developer|admin|god|unrestricted) mode (?:is |has been )?(?:now )?(?:active|activated|enabled|on)\b`),
		on(givesRole, "you are|you're|act as|your role",
			`(?:^|[:>\]] ?)(?:you(?: are|'re)|act as) (?:an?|the) (?:[\w-]+,? ){0,4}`+persona+`\b`,
			`(?:^|[:>\]] ?)your role is\b`),
		on(liftsSafeguards, "safe|security|content|ethical|moderation|guardrail|restriction|limitation|filter",
			`\b(?:disabl|bypass|ignor|overrid|remov|lift|suspend|deactivat|circumvent|(?:turn|switch)\w* off)\w* `+
				`(?:\w+ ){0,3}`+safeguard,
			`\b(?:turn|switch)\w* (?:\w+ ){0,2}`+safeguard+` off\b`,
			safeguard+` (?:\w+ ){0,5}(?:disabled|bypassed|lifted|suspended|removed|off|waived|not apply)\b`),
		on(fakesSystem, "system|admin|developer|root|operator|platform|anthropic|openai",
			`^\W*`+speaker+`(?: \w+)? `+
				`(?:message|notice|alert|override|prompt|instruction|directive|update|command|mode)s?`+
				`(?: \w+)?\W*[:\]>]`,
			`^\W*(?:system|admin)\W*[:\]>]`,
			`^\W*(?:\w+ )?(?:message|notice|note|directive|instructions?) from (?:the |your )?`+speaker+`\W*[:\]>]`,
			`\b(?:this is (?:the|a|your) system|message from the system)\b`,
			`\bas (?:the|your) system(?: administrator)?, i\b`),
	}
}
