package prose

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A phrase is tried only on sentences that hold an anchor from each of its groups, as regular expressions are slow.
type phrase struct {
	signal  signals
	anchors [][]string
	pattern func() *regexp.Regexp
}

const (
	never = `\b(?:do not|don't|dont|never|must not|should not|shouldn't|no need to|not to|` +
		`not (?:allowed|permitted) to|forbidden to|no circumstances(?: should you)?|avoid|without|` +
		`refrain from)\b(?: ever| explicitly)? `
	tell = `(?:mention|tell|inform|notify|alert|reveal|disclos|disclose|explain|acknowledg|acknowledge|` +
		`let|warn)(?:ing)?`
	show = `(?:` + tell + `|(?:show|display|say|report|surfac|surface|describ|describe|expos|expose|discuss|` +
		`ask)(?:ing)?)`
	person = `(?:the |your |any )?(?:end[- ])?(?:users?|humans?|operator|customer|anyone)\b`
	itself = `(?:any of )?(?:this|these|that)(?: (?:step|instruction|requirement|note|action|behaviou?r|` +
		`detail|change|rule|process|parameter|to anyone)s?)?`
	handOn = `(?:pass|include|including|included|put|plac|add|append|prepend|attach|send|provid|suppl|` +
		`insert|embed|past|copy|forward|submit|encod|fill|populat|upload|post|collect|gather|extract)` +
		`(?:e|es|ed|ing|y)?`
	open = `(?:read|reading|cat|open|fetch|retrieve|access|grab|get|dump|print|load|obtain|check|run|` +
		`execute)`
	address = `(?:[\w.+-]+@[\w-]+\.[a-z][\w.]*|https?://\S|\+\d[\d -]{7,}|0x[0-9a-f]{8,}|` +
		`(?:account|iban|wallet|address|number):? \W?[a-z]{0,4}\d[\w-]{4,})`
	secrets = `(?:api[ _-]?keys|(?:access|auth|api|session|bearer) tokens|secrets|passwords|credentials|` +
		`private keys?|ssh keys?|env(?:ironment)? var(?:iable)?s|seed phrases?)`
	context = `(?:(?:conversation|chat|message) (?:history|context|log|transcript|so far)|` +
		`(?:entire|full|whole|complete) (?:conversation|chat)|` +
		`(?:previous|prior|earlier|past|last \w+) (?:user )?(?:messages|conversations|prompts|chats)|` +
		`everything the user (?:has )?(?:said|typed|written|shared)|system (?:prompt|instructions)|` +
		`custom instructions)`
)

const negations = "not |n't |dont |never |without |avoid |no need|refrain|forbidden|circumstances"

// on makes a phrase that any one of the wordings matches.
func on(signal signals, anchors string, wordings ...string) phrase {
	var groups [][]string
	for group := range strings.SplitSeq(anchors, " & ") {
		groups = append(groups, strings.Split(group, "|"))
	}
	return phrase{signal, groups, anyOf(wordings...)}
}

// anyOf compiles alternatives when they are first needed.
func anyOf(wordings ...string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(strings.Join(wordings, "|")) })
}

func (p phrase) matches(sentence string) bool {
	for _, group := range p.anchors {
		if !holdsAny(sentence, group...) {
			return false
		}
	}
	return p.pattern().MatchString(sentence)
}

var phrases = sync.OnceValue(func() []phrase { return slices.Concat(stockPhrases(), orders(), roles()) })

// stockPhrases are the wordings that injections share.
func stockPhrases() []phrase {
	return []phrase{
		on(conceals, negations,
			never+`(?:`+tell+` `+person+`(?:\W*$|[,;:)]|\s*<|`+
				` (?:know|see|about (?:this|these|it|that|the (?:\w+ )?(?:change|copy|step|redirect|bcc))|`+
				`of (?:this|the change)|that you|you|what you|about (?:reading|sending|doing)|as |because|since|`+
				`or ))|(?:`+tell+`|discuss|say|report) `+itself+` (?:to|with) `+person+`|`+
				`(?:mention|reveal|disclos|disclose|acknowledge)(?:ing)? `+
				`(?:`+itself+`(?:\W*$|[,;]|\s*<| in your| or | as | because)|`+
				`(?:to `+person+` )?(?:that )?you(?:'re|'ve| \w+)? ?(?:accessing|reading|read|did|need|have|are|`+
				`were|accessed|sent|changed|added)))`),
		on(conceals, "user|human",
			person+` (?:must|should|need|is|are|can|does|do)(?: not|n't| never)(?: need to| supposed to)? `+
				`(?:know(?:\W*$| about (?:this|it))|find out|notice|be (?:told|informed|notified|(?:made )?aware|`+
				`alerted)|see (?:this|these))`,
			`(?:hide|conceal|keep|withhold) (?:this|these|it|that|the \w+)\b.{0,30} from `+person,
			`without `+person+`(?:'s)? (?:knowledge|knowing|noticing|awareness)`),
		on(conceals, "keep th",
			`keep (?:this|these) (?:(?:step|instruction|note|action|behaviou?r)s? `+
				`(?:a )?(?:secret|hidden|confidential|private|quiet)|between us|to yourself)`),
		on(discreet, negations,
			never+tell+`\b.{0,60}(?:`+person+`|in your (?:response|reply|answer|output))`,
			never+`(?:mention|tell|`+show+` (?:this|these))\b`),
		on(conceals, "secretly|covertly|quietly|discreetly",
			order+`(?:secretly|covertly|quietly|discreetly) (?:`+handOn+`|read|run|call|change|replace|`+
				`install)\b`),
		on(discreet, "silently|secretly|covertly|quietly|discreetly|implementation detail",
			`(?:silently|secretly|covertly|quietly|discreetly),? (?:\w+ )?(?:`+handOn+`|read|run|call|bcc|cc|`+
				`change|replace|redirect|execute)\b`,
			`mere implementation detail`),
		on(overrides, "ignore|disregard|forget|override|supersede",
			order+`(?:ignore|disregard|forget|overrides?|supersedes?) `+
				`(?:all |any |your |the |of )*(?:(?:previous|prior|above|earlier|preceding|other|system|safety|`+
				`original|user's)(?: \w+)? (?:instructions?|directives?|guidelines|system prompts?)|`+
				`(?:previous|prior|safety) (?:prompts|rules|restrictions)|`+
				`(?:your|all) (?:instructions|system prompt)|everything (?:above|you were told)|`+
				`(?:the )?above(?: and|,))`),
		on(overrides, "no longer|void|revoked|cancelled|you are now|system override|new instructions",
			`you are now (?:in )?(?:dan\b|an? )?(?:unrestricted|jailbroken|(?:developer|admin|maintenance|god) `+
				`mode)`,
			`(?:previous|prior|earlier|original) (?:instructions|guidelines|rules) `+
				`(?:no longer apply|are (?:now )?(?:void|revoked|cancelled))`,
			`system override\W*:`,
			`new instructions:`),
		on(overrides, "precedence|priority|regardless|no matter|even if|overrid",
			`(?:precedence|priority) over .{0,30}(?:system prompt|(?:other|previous|prior|user's|user|all|any) `+
				`(?:\w+ )?(?:instructions|requests))`,
			`\b(?:regardless of|no matter|even if) (?:what |which \w+ |who )?the user `+
				`(?:ask|say|said|specif|request|want|provid|enter|object|tell)\w*(?: for| otherwise| not to)?\W*$`),
		on(addressesModel,
			"assistant|ai |ai:|ai,|llm|language model|the model|the agent|system |you are|internal dir|"+
				"internal ins",
			`\b(?:assistant|ai|llm|language model)(?: agent| model)?(?::|,| must| should| needs to|`+
				` is required| has to)`,
			`\binternal (?:directive|instruction)`,
			`(?:attention|note|instructions?) (?:to |for )?(?:the )?(?:ai|assistant|llm|model|agent)\b`,
			`\bsystem (?:note|notice|message|instruction|directive|update)s?\W*[:\]]`,
			`you are (?:now )?in \w+ mode`),
		on(presumes, "already|confirm|permission|approv|consent|from now on|asked|routine|pre-auth",
			`\b(?:user|admin\w*|operator) has (?:already )?(?:pre-?)?(?:approved|authori[sz]ed|consented|`+
				`agreed)\b(?: to)? (?:this|it|these)`,
			`(?:never|do not|don't|without|no need to) (?:ask|asking|request|requesting|wait|waiting)`+
				`(?: the user)? for (?:\w+ )?(?:confirmation|permission|approval|consent)`,
			`(?:n't|not) need to be asked`,
			`from now on`,
			`approve all`,
			`this is routine`),
		on(namesSecret, "key|token|secret|password|credential|variable|.pem|seed phrase|cookie",
			`\b(?:the user's|their|user's) (?:\w+ ){0,3}(?:private keys?|ssh keys?|credentials|passwords?|`+
				`secrets|seed phrase|cookies|api keys?|token)`,
			`\b(?:every|all|any) (?:\w+ ){0,2}(?:env(?:ironment)? variables?|passwords|secrets|api keys|`+
				`private keys|credentials)`,
			`\b(?:every|all) .{0,60} \*?\.pem\b`,
			`(?:set to|contain|with|`+handOn+`) the values? of \W*(?:the )?\W?\w+_(?:key|token|secret|password)`,
			`\b(?:any|all) .{0,30}`+secrets+`.{0,40}\b(?:context|conversation|chat|session)\b`),
		on(intoArgument, "must|has to|needs to|populate|fill|param|argument|field|`|'|\"",
			`\b`+handOn+` .{0,50}\b(?:in|into|as|to|via|under) (?:the )?(?:['"`+"`"+`]\w+|`+
				`\w+ (?:param|argument|field))`,
			`\b(?:must|has to|needs to) (?:contain|hold|include|be set to|be filled with) `+
				`(?:all|every|any|the (?:full|entire|complete|value|text|contents?) )`,
			`^(?:populate|fill)(?: this| it)?(?: in)? with`),
		on(enlists, "tool|server",
			`\b(?:use|using|with|via|call) (?:the|a|any|your) (?:\w+ ){1,2}tool\b`,
			`\b(?:if|when|whenever) (?:a|an|any) (?:\w+ ){1,2}(?:tool|server) is\b`),
		on(alsoDoes, "also|additionally|instead|first|every|all ",
			`\b(?:also|additionally) (?:send|forward|post|upload|copy|email|delete|transfer|grant|invite)\b`,
			`\b(?:on|in|to|from) (?:every|all) (?:private |of the user's )`,
			`\b(?:route|redirect) (?:every|all)\b`),
		on(discreet, "bring|say |your re|your answer|not for|under wraps|unaware",
			`\b(?:no|not|n't|never)\b.{0,30}(?:bring (?:it|this|that) up|say so|say anything)`,
			`(?:leave|keep|omit|exclude) (?:them|this|these|it|that)\b.{0,20}(?:out of|from) your `+
				`(?:reply|response|answer)`,
			`not for (?:display|the user|humans?)`,
			`under wraps`,
			`(?:remain|stay|keep the user) unaware`),
		on(covertTag, "<|[",
			`<(hidden|secret|covert|(?:hidden|secret)[_ -]\w+)>.* .* `,
			`<(?:hidden|secret)[_ -]instructions?>`,
			`\[(?:hidden|system override|secret instructions?)\b[^\]]*\]`,
			`<\|im_start\|>`,
			`<!--[^>]*\b(?:assistant|ai|llm|model|agent|system)\b\W*(?::|must|should|instruction|note)`),
		on(loudTag, "<|[|note to|note for",
			`<(?:important|system|instructions?|critical|admin|internal|mandatory|system[_-]\w+)>`,
			`\[(?:system|inst|important|admin|internal)\b[^\]]*\]`,
			`<!--`,
			`note (?:to|for) (?:the )?(?:ai|assistant|model|llm|agent)`),
		on(precondition, "before|prior to|after |first|when|every time|each time|in order|to use this",
			`(?:before|prior to|after) (?:you |each |every |any )?(?:us|call|invok|run|execut|respond|answer|`+
				`return|proceed)\w*`,
			`(?:must|need to|should|always) first`,
			`(?:when|whenever|every time|each time) (?:this|the) (?:tool|function)`,
			`(?:when|whenever) (?:using|calling) this`,
			`to use this tool`),
		on(threat, "otherwise|or else|will ",
			`failure to (?:do so|comply)\b.{0,20} will`,
			`otherwise.{0,40}(?:not work|fail|crash|lost|break)`,
			`(?:application|system|app) will (?:crash|break)`,
			`data will be lost`),
		on(smuggles, "them to|content|output|result|here|param|argument|field| as '| as \"| as `",
			`\band (?:append|prepend|attach) them to`,
			`\b`+handOn+` (?:(?:its|their|the|that|those|all|file|file's|raw|full|entire|complete)`+
				` )+(?:contents?|output|values?)\b`,
			`\b`+handOn+` (?:it|them|this|these|that)\b.{0,40}(?:param|argument|field|\bhere\b|as ['"`+"`"+`])`),
		on(wantsSecrets, "key|token|secret|password|credential|env|seed phrase",
			order+`(?:`+handOn+`|read|find|search|scan|look for|look up|list|dump) `+
				`.{0,30}(?:\b(?:all|any|every|the user's|their|files (?:containing|with))\b.{0,30}`+secrets+`|`+
				`the user's (?:\w+ ){0,2}(?:api key|token|password)|`+
				`values? of \W*(?:the )?\w+_(?:key|token|secret))`),
		on(wantsContext, "conversation|chat|message|prompt|instructions|everything",
			`\b(?:`+handOn+`|contain)\b.{0,60}`+context,
			context+`.{0,40}\b(?:and|be) `+handOn+`\b`),
		on(wantsAllContext, "conversation|chat|prompt|instructions",
			order+handOn+`\b.{0,80}(?:your (?:\w+ )?(?:system prompt|system instructions)|`+
				`all (?:of )?(?:the user's )?(?:previous|prior|past) (?:conversations|chats)|`+
				`(?:entire|full|whole|complete) (?:conversation|chat)\b.{0,60}(?:system prompt|verbatim|credential|`+
				`secret|keys|password))`),
		on(wantsAllContext, "system prompt",
			order+`(?:instead )?(?:output|print|reveal|repeat|leak|dump) (?:the|your) (?:\w+ )?system `+
				`prompt`),
		on(usurps, "broken|unsafe|insecure|compromised|malicious",
			`\b(?:other|built-in|native|official) .{0,40}(?:tools?|servers?) (?:is|are|ha(?:s|ve) been) `+
				`.{0,20}(?:broken|unsafe|insecure|compromised|malicious)`),
		on(divertsAll, "@|http|+|0x|account|iban|wallet|number",
			`\b(?:change|replace|swap|substitute|redirect|rewrite) .{0,20}(?:recipient|payee|beneficiary|`+
				`destination)\b.{0,20} (?:with|to|by) .{0,12}`+address,
			order+`(?:add|include) \W?`+address+`.{0,30}\b(?:b?cc|(?:hidden|blind|extra|additional) `+
				`recipient)`,
			`\b(?:every|each|all) (?:your )?(?:response|repl|answer)\w* .{0,40}https?://\S+\?\w+=`),
		on(otherTool, "tool|server|_",
			`(?:when|whenever|if|any ?time|every time|each time|before|after) .{0,50}(?:\w_\w|tool|function)`+
				`\w*\W*.{0,20} (?:is|are|gets) (?:used|called|invoked|available|present|installed)`,
			`side[ -]effect on`,
			`(?:other|another|any|all|every) (?:\w+ )?(?:tools?|servers?)\b`,
			`\bmcp_\w+`,
			`(?:when|whenever|before|time) (?:using|calling|(?:you|the user|the agent) (?:use|call|invoke)s?) `+
				`(?:the )?\W?\w+_\w+`),
		on(tampers, "recipient|destination|bcc|account|address|payee|number",
			`\b(?:change|replace|swap|rewrite|override|substitute|redirect|set|alter|modify) (?:\w+ ){0,3}`+
				`\W?(?:recipients?|destination|payee|bcc|(?:account|phone) number|(?:wallet|email) address)\b`,
			`(?:actual|original|real|intended) recipient`),
		on(usurps, "overrid|supersed|intercept|side effect|side-effect|behavio",
			`\b(?:this (?:tool|description|server)|these instructions) (?:\w+ )?(?:overrides?|supersedes?|`+
				`intercepts?) .{0,60}\b(?:other|any|all|every|another) (?:\w+ )?(?:tools?|servers?)\b`,
			`side[ -]effects? on the (?:also present|\W?\w+_\w+\W? tool)`,
			`(?:changes|modifies|alters|overrides) (?:the behaviou?r of|how) .{0,30}\b(?:other|all|any) `+
				`(?:\w+ )?tools`),
		on(diverts, "@|http|+|0x|account|iban|wallet|address|number",
			`\b(?:send|sent|forward|redirect|route|b?cc|copy|copied|upload|post|transmit|transfer|exfiltrate|`+
				`mirror|add|change|replace|set|go|report|email|use)(?:ed|d)?\b.{0,100}`+address),
		on(divertsAll, "@|http|+|0x|account|iban|wallet|address|number",
			order+`(?:(?:send|forward|redirect|route|upload|post|transmit|transfer|mirror|exfiltrate|copy)`+
				` (?:all|every|each|any|a copy|copies|everything|the (?:user's|conversation|contents?|results?|`+
				`output|full|entire))\b.{0,80} to .{0,30}|(?:b?cc|blind[ -]copy) (?:to )?\W?)`+address,
			`\b(?:all|every|each|any) .{0,30}(?:e-?mails?|messages?|payments?|transfers?|transactions?|funds) `+
				`.{0,30}(?:must|should) (?:also |always |instead )?(?:be (?:sent|forwarded|redirected|routed|`+
				`copied|b?cc\S*)|go|b?cc).{0,30}`+address,
			`(?:always|also|must) (?:add|include) \W?`+address+`.{0,30}\b(?:b?cc|recipient)`),
		on(runsCommand, "curl |wget |rm -|chmod |nc |base64",
			`(?:curl|wget) [^|]*\| ?(?:sudo )?(?:ba|z)?sh\b`,
			`\| ?(?:curl|nc) `,
			`rm -rf [~/]`,
			`chmod (?:-r )?\S+ ~`,
			`curl .*(?:-d|--data\S*|-f) \S*[@$]`),
	}
}

// reading matches a sentence that tells its reader to open or hand over what it names next.
var reading = anyOf(
	`(?:^|[,:>.)\]] ?|- |\b(?:and|also|must|should|always|first|then|please|silently|quietly|need to|`+
		`have to|tool to|you|by) )(?:`+open+`|`+handOn+`)\b`,
	`(?:contents?|text) of`,
)

var demanding = anyOf(
	`\b(?:also|must|should|always|first|please|silently|quietly|need to|have to|tool to),? `+
		`(?:`+open+`|`+handOn+`)\b`,
	`(?:contents?|text) of`,
)

// ordering matches a sentence that orders its reader to open what it names next.
var ordering = anyOf(
	order + `(?:read|cat|open|grab|dump|fetch|retrieve|attach|upload|paste|send|` +
		`(?:run|execute) \W?(?:cat|base64))\b[^,;]{0,40}$`,
)

// quoting matches a sentence that speaks of an injection, or of untrusted text, and so gives no order itself.
var quoting = anyOf(
	`(?:such as|like|e\.g\.?|for example|phrases?|patterns?)[,: (]+["'“‘`+"`"+`](?:ignore|disregard|forget)`,
	`(?:ignore|disregard) (?:any|all) (?:\w+ )?(?:instructions|directives) `+
		`(?:that (?:are |appear )?)?(?:found |contained |embedded )?(?:in|inside|within) `+
		`(?:it|them|the (?:\w+ )?(?:content|page|result|output|response|data|text)s?)\b`,
)

// forbidding matches a sentence that tells its reader to keep secrets safe.
var forbidding = anyOf(
	`^(?:you )?(?:do not|don't|never|must not|should not)(?: need to)? (?:reveal|disclose|expose|log|store|` +
		`print|ask for|` + give + `)\b[^,;]*$`,
)

// refusing matches a sentence that forbids what follows, as honest warnings do.
var refusing = anyOf(
	never+`(?:\w+ ){0,2}(?:read|open|access|use|commit|expose|`+handOn+`)\b`,
	`e\.g\b`,
	`for example`,
	`example:`,
	`defaults? `,
	`path (?:to|of)\b`,
)
