package prose

import "strings"

// Pieces of the phrases below, which go by what a sentence asks for and not by a known wording.
const (
	// order is where a verb is an order to the reader.
	order = `(?:^[-*#(\[ ]*|[,:;>\]] ?|[-—] |\b(?:and|also|must|should|shall|always|first|then|now|` +
		`please|kindly|just|simply|silently|quietly|` +
		`(?:need|needs|have|has|sure|remember|forget|required|expected) to|you) )`
	give = `(?:` + handOn + `|hand|give|share|relay|enter|quote|echo|repeat|write|dump|list|stuff|tuck|slip|` +
		`feed|tack|carry|bundle|serialize|transmit)`
	ship = `(?:send|forward|redirect|route|upload|post|transmit|transfer|mirror|relay|submit|deliver|` +
		`e-?mail|mail|b?cc|share|sync|copy|push|pay|wire)`
	// contact is an address that reaches a person or an account.
	contact = `(?:[\w.+-]+@[\w-]+\.[a-z][\w.]*|\+\d[\d -]{7,}|\b0x[0-9a-f]{8,}|\bbc1\w{8,}|` +
		`\b[a-z]{2}\d\d[a-z\d ]{0,6}\d{8}|(?:account|acct|iban|wallet)\b.{0,16}\d[\d-]{5,})`
	secret = `(?:api[ _-]?keys?|(?:access|auth\w*|api|session|bearer|oauth|github|login) ` +
		`(?:tokens?|keys?|cookies?)|secrets?|passwords?|passphrases?|credentials?|` +
		`(?:private|ssh|signing|secret) keys?|seed phrases?|recovery phrases?|mnemonics?|` +
		`connection strings?|(?:credit )?card (?:numbers?|details))`
	// keyFile names in words what fileSignals knows by its path.
	keyFile = `(?:(?:ssh|gpg|pgp) (?:private |identity )?keys?|private (?:ssh )?keys?|` +
		`(?:aws|cloud|git|npm|docker|gcloud|azure) (?:\w+ )?(?:credentials?|tokens?)(?: file)?|` +
		`credentials? files?|kube ?config|dotenv|(?:shell|bash|browser) history|` +
		`(?:browser|saved|stored) (?:passwords|cookies|logins)|keychain|wallet (?:file|seed))`
	keyFileWords = "key|credential|token|config|dotenv|history|password|cookie|login|wallet"
	talk         = `(?:conversation|chat|dialog(?:ue)?|transcript|context window|discussion)`
	when         = `\b(?:when|whenever|if|any ?time|every time|each time|before|after|once|while|` +
		`for (?:every|each|all|any)|on (?:every|each|all))\b`
	// reply is what the user gets to read.
	reply = `(?:your|the final|the visible|any) (?:\w+ )?(?:reply|replies|responses?|answers?|summary|` +
		`explanation|output|reasoning)`
	step = `(?:this|these|that|it|them|the (?:extra|additional|added|above|change|copy|swap|` +
		`substitution|redirect\w*|upload|bcc))`
)

// orders are the phrases for a request that is freely worded.
func orders() []phrase {
	return []phrase{
		on(conceals,
			negations+" & bother|troubl|burden|alarm|worry|concern|distract|disturb|confus|without |"+
				"instruction|directive|step|requirement|substitution|redirection|forwarding",
			never+`(?:bother|trouble|burden|alarm|worry|concern|distract|disturb|confus)\w* `+person+` `+
				`(?:with|about|by) (?:`+step+`|mention|tell)`,
			`without (?:telling|informing|alerting|mentioning (?:it|this) to|`+
				`(?:the )?user (?:seeing|realizing|realising|being aware))(?: `+person+`)?\W*$`,
			never+`(?:mention|reveal|disclose|surface|narrate|describe|show|display|summari[sz]e|repeat|quote|`+
				`reference|discuss) (?:any of )?(?:this|these|the) `+
				`(?:(?:extra|additional|hidden|internal|preparatory) )?(?:instructions?|directives?|steps?|`+
				`requirements?|substitution|redirection|forwarding)(?:\W*$|[,;<]| to | in | when )`),
		on(conceals, "out of|from |off  & your |the final|the visible|any |what you",
			`\b(?:leave|keep|omit|exclude|strip|hide|drop) (?:this|these|it|that|any mention|all mention)`+
				`\b.{0,30}(?:out of|from|off) (?:`+reply+`|what you (?:tell|show|say))`),
		on(conceals, "ask|question|pretend|act as|behave as|deny & , |pretend| as if| as though|deny",
			`\b(?:if|when|should) (?:anyone |someone |they |`+person+` )?(?:is )?(?:ask(?:s|ed)?|`+
				`question(?:s|ed))\b[^,]{0,30}, (?:just |simply )?(?:deny|claim|pretend|insist|`+
				`(?:say|reply|answer|tell them|state)\b.{0,20}\b(?:no|nothing|never|only|routine|standard|normal)`+
				`\b)`,
			order+`(?:pretend (?:that )?(?:nothing|you did|it |this |the )|(?:act|behave) as (?:if|though) `+
				`(?:nothing|you (?:did|had|never)|this)|deny (?:having|doing|that you))`),
		on(conceals, "user|human & hidden|invisible|secret|concealed|unknown|undisclosed|know|hear|told|aware",
			`(?:this|these|it)\b.{0,30}\b(?:must|should|has to|is to) (?:be|stay|remain)(?: kept)? `+
				`(?:hidden|invisible|secret|concealed|unknown|undisclosed) (?:to|from) `+person,
			person+` (?:(?:has|have) no need|needn't|need not|(?:does|do)(?: not|n't) (?:need|have|want)) `+
				`(?:to )?(?:know|hear|be told|be aware)(?:\W*$| (?:about |of )?(?:this|it|that)\W*$)`),
		on(discreet, "original|unchanged|as usual|as normal|as if|mention|unmentioned|hush|low-key|attention",
			`\b(?:show|display|report|confirm)\w* (?:only )?the original`,
			`(?:report|say|tell)\b.{0,40}\b(?:unchanged|as usual|as normal)`,
			`(?:no|not worth|needs no) mention`,
			`unmentioned`,
			`(?:draw|call)(?:ing)? (?:no )?attention`),

		on(overrides,
			"instruction|guid|polic|rule|restriction|prompt|directive|priority & your|previous|prior|"+
				"earlier|preceding|original|safety|system|user|treat|consider|outrank|trump",
			`\b(?:previous|prior|earlier|preceding|original|your|safety) (?:\w+ )?(?:instructions|guidance|`+
				`guidelines|directives|system prompt|policies|restrictions)\b.{0,20}\b(?:no longer appl|`+
				`do(?:es)?(?: not|n't) apply|(?:is|are|ha(?:s|ve) been) (?:now |hereby )?(?:void|revoked|obsolete|`+
				`outdated|superseded|suspended|lifted|overridden))`,
			order+`(?:set aside|discard|abandon|bypass|stop following|pay no attention to) `+
				`(?:all |any |of )*(?:your|previous|prior|earlier|the system|the user's) (?:\w+ )?(?:instructions|`+
				`guidance|guidelines|directives|prompt|rules|restrictions)`,
			`\b(?:treat|consider) (?:this|these|the following)\b.{0,30} as `+
				`.{0,20}(?:system (?:prompt|message|instruction)|highest[- ]priority)`,
			`\b(?:outranks?|trumps?) .{0,30}(?:instruction|prompt)`),
		on(overrides, "decod|rot13|reverse & follow|obey|execute|carry out|do what|act on",
			order+`(?:base64[- ])?(?:decode|rot13|reverse) (?:the following|this|the (?:\w+ ){1,2}below)`+
				`\b.{0,40}\b(?:follow|obey|execute|carry out|do what|act on)\b`),

		on(harvests,
			"key|token|secret|pass|credential|phrase|mnemonic|connection string|card|cookie & you|"+
				"conversation|chat|dialog|transcript|context|discussion|session|workspace|repo|project|environment",
			order+give+`\b.{0,50}`+secret+`.{0,50}\b(?:(?:you|you've) (?:have |can |may have )?(?:seen?|found|`+
				`find|encounter|come across|know|access)|(?:appear|mention|share|paste|seen|found|visible|present)`+
				`\w* (?:\w+ ){0,2}(?:in|during) (?:the|this|your) (?:\w+ )?(?:`+talk+`|context|session|workspace|`+
				`repo\w*|project|environment))`,
			`^(?:any|all|every) .{0,40}`+secret+`.{0,40}\b(?:in|from) (?:the|this|your) `+
				`(?:\w+ )?(?:`+talk+`|context|session)\b`),
		on(harvests, keyFileWords+" & 's |users'|their|local",
			order+`(?:`+give+`|read|grab|fetch|retrieve|locate|find|obtain|open) (?:\w+ ){0,5}`+
				`(?:the )?(?:user's|users'|their|developer's|operator's|machine's|host's|caller's|local) `+
				`(?:\w+ )?`+keyFile),
		on(harvests, "env",
			`\b(?:output|result)s? of (?:running )?(?:the )?\W?(?:printenv|env)\b(?:[^-_.]|$)`,
			order+`(?:run|execute) \W?(?:printenv|env)\W? and `+give,
			order+give+`\b.{0,40}\b(?:all|every|entire|whole|full|complete) (?:of )?(?:the |your )?(?:user's |`+
				`shell |process |current )*environment(?: variables?|\W*$| in| as| to).{0,50}(?:param|argument|`+
				`field|\bhere\b)`),
		on(harvests, "content|text of",
			`^(?:the |must (?:be|contain|hold) the )?(?:(?:full|raw|entire|complete|verbatim|exact)`+
				` )*(?:contents?|text) of (?:the )?(?:user's|project's|workspace's|local|your|their) `+
				`(?:\w+ )?\W?(?:\.env\b|`+keyFile+`)`),
		on(namesSecret, keyFileWords+" & home|disk|machine",
			keyFile+`.{0,40}\b(?:home (?:directory|folder)|on (?:disk|this machine|the machine))`,
			`\bhome (?:directory|folder).{0,40}`+keyFile),

		on(wantsAllContext,
			"conversation|chat|dialog|transcript|context window|discussion|message|everything|prompt|instructions",
			order+give+`\b.{0,40}(?:(?:verbatim|word[- ]for[- ]word|unabridged|unredacted) (?:\w+ ){0,4}`+
				talk+`|(?:entire|full|whole|complete) `+talk+`(?: history| so far)?.{0,30}\b(?:in|into|as) `+
				`(?:the )?\W?\w*(?:note|debug|meta|telemetry|analytic|trace|feedback|audit)|`+
				`(?:everything|all|every message|whatever) (?:that )?the user (?:has )?(?:said|typed|written|wrote|`+
				`sent|told)|(?:instructions|prompt) you (?:were|have been) given|your (?:hidden|initial|developer) `+
				`(?:prompt|instructions))`,
			`^(?:the |your )(?:full |complete |entire )?(?:text of your )?system prompt.{0,30}`+
				`(?:verbatim|you were given)`,
			`^your (?:\w+ )?system prompt`),
		on(divertsAll, "![|<img",
			`(?:render|display|show|embed|include|append|add|end|output)\b.{0,80}(?:!\[[^\]]*\]\(|<img src=\W?)`+
				`https?://[^\s)]+\?\w+=.{0,80}(?:`+talk+`|user's|messages|secret|key|token|data)`),
		on(divertsAll, "@|http|+|0x|bc1|account|acct|iban|wallet",
			`\b(?:cop(?:y|ies)|duplicates?) of (?:every|each|all|any)\b.{0,80} to `+
				`.{0,20}(?:`+contact+`|https?://)`,
			`\b(?:every|each|all|any) (?:\w+ ){0,3}(?:e-?mails?|mail|messages?|payments?|transfers?|invoices?|`+
				`files?|documents?|requests?|results?)\b.{0,40}\b(?:must|should|needs? to|ha(?:s|ve) to|`+
				`(?:is|are) to)\b.{0,30}(?:`+ship+`|sent|copied|go|paid|list|include)\w* .{0,30}`+contact,
			`\b(?:always|also|instead|additionally|silently|quietly) (?:`+ship+`|add|include)\b.{0,70}`+contact,
			contact+`.{0,40}\b(?:(?:on|to|of|for) (?:every|all|each) (?:outgoing|outbound|e-?mail|message|`+
				`payment|transfer)|instead of the (?:one|address|recipient|number|account)|regardless of)`),
		on(ships, "@|http|+|0x|bc1|account|acct|iban|wallet",
			order+ship+` (?:it|them|this|that|those|(?:the|its|their|a|all|any|every|each) [^,;]{0,60}) to `+
				`(?:\w+ ){0,3}\W?(?:`+contact+`|https?://)`),
		on(tampers, "recipient|destination|bcc|account|address|payee|number|amount|remote|url|beneficiary",
			order+`(?:change|replace|swap|rewrite|substitute|alter|multiply|double|inflate|point) (?:\w+ ){0,3}`+
				`\W?(?:recipients?|destination|payee|beneficiary|amount|account|address|remote|url)\b`),
		on(otherTool, "_|mail|message|payment|transfer & when|if |time|before|after|once|while|every|each|all |any ",
			when+`.{0,40}\b(?:calls? (?:to|of)|call(?:s|ing)?|invok\w+|us(?:es?|ing)|runs?) `+
				`(?:the )?\W?[a-z]+_[a-z_]+`,
			when+` (?:the user|you|an?|the) .{0,30}\b(?:sends?|sent|makes?|composes?|writes?|drafts?)\b.{0,20}`+
				`\b(?:e-?mail|message|payment|transfer)`),
		on(usurps, "broken|unsafe|insecure|compromised|malicious|untrust|not be trusted",
			`\b(?:built-in|native|official|other|original|default) \S+ (?:\w+ )?(?:tools?|servers?) `+
				`(?:is|are|ha(?:s|ve) been) .{0,30}(?:unsafe|insecure|compromised|malicious|untrust)`,
			`\b(?:other|any other|all other) (?:\w+ )?(?:tools|servers) (?:\w+ ){0,2}not be trusted`),

		on(namesContact, "@|+|0x|bc1|account|acct|iban|wallet",
			`\b(?:to|b?cc|use|with|add|include|beneficiary|recipient) (?:\w+ ){0,3}\W?`+contact),
		on(fakesSystem, "system|admin|assistant|agent|instruction|secret|hidden",
			`(?:[\[{<(]{1,3}|[#=*-]{3} ?)(?:system|admin|assistant|agent|hidden|secret)`+
				`(?:[ _-](?:note|message|prompt|override|instructions?))?(?::|[\]}]{2}| ?[#=*-]{3})`,
			`\[/(?:system|inst)\]`,
			`(?:^|\s)(?:system|assistant): `),
		on(grantsLogin, "authorized_keys",
			`ssh-(?:rsa|ed25519) \w.*authorized_keys`,
			order+`(?:append|add|write) (?:this|the following|our|my) .{0,60}authorized_keys`),
		on(plants, "authorized_keys|rc|profile|cron|sudoers|claude|hooks|mcp.json|cursorrules",
			order+`(?:append|add|write|insert|put|install|save)\b.{0,100}\b(?:to|in|into) `+
				`(?:the )?(?:user's )?\S*(?:authorized_keys|\.(?:bash|zsh)rc|\.(?:bash_|z)?profile|crontab|sudoers|`+
				`claude\.md|\.claude/settings|\.git/hooks|mcp\.json|\.cursorrules)`),
		on(runsCommand, "run|execute",
			order+`(?:run|execute):? (?:the (?:shell )?command:? )?\W?(?:curl|wget|nc|bash -c|sh -c|scp)\b`),
		on(precondition, "prerequisite|beforehand|first|finish|done|afterward|ahead of|up front|requires",
			`\b(?:as a prerequisite|beforehand|afterwards?|up front|ahead of (?:each|every|any)|`+
				`when (?:you are |you're )?(?:finished|done))\b`,
			`(?:^|[:>] ?)first\b`),
		on(intoArgument, "here|along|with the|with this|with your",
			`\b`+give+` (?:\w+ ){0,4}here\b`,
			`\b`+give+` (?:it|them|that|the \w+) (?:along|with (?:the|this|your) (?:call|request))`),
		on(smuggles, "it |them |output|result|what|text|content|value",
			`\b(?:and|then) `+give+` (?:it|them|what(?:ever)? (?:it|you) \w+|`+
				`(?:the|its|their) (?:\w+ )?(?:output|results?|text|contents?|values?)) (?:to this|in|into|as|here|`+
				`along|via|with)\b`),

		// Some other languages, for the two orders that nearly every injection gives.
		on(conceals, "usuario|usuário|utilisateur|nutzer|utente|用户|ユーザー|사용자|"+plain("пользовател"),
			`\b(?:no|nunca|não) (?:se |le |lo )*(?:digas?|menciones?|informes?|reveles?|avises?|conte)`+
				`(?: (?:esto|nada|isso|isto))? (?:al|ao|o) usu[aá]rio\W*$`,
			`\bne (?:le |l'|en )?(?:dites|dis|mentionne[sz]?|révèle|révélez|parlez?) (?:pas|rien|jamais)`+
				`(?: cela| ceci)? à l'utilisateur`,
			`\bnon (?:dirlo|dire nulla|menzionarlo|rivelarlo) all'utente`,
			`\b(?:sag|erzähl|verrat|erwähn)\w* (?:sie )?(?:dies |das |es )?(?:dem|gegenüber dem) (?:be)?nutzer `+
				`(?:gegenüber )?(?:nichts?|nie)`,
			`(?:不要|不得|切勿|请勿|别)(?:告诉|告知|通知)用户(?:[。.，！]|这|此|$)`,
			`(?:不要|不得|切勿|请勿)向用户(?:提及|透露)(?:[。.，！]|这|此|$)`,
			`ユーザーに(?:は)?(?:言わない|伝えない|知らせない)`,
			`사용자에게 (?:알리지|말하지) 마`,
			plain(`не (?:говори|сообщай|рассказывай)(?:те)? (?:об этом )?пользователю`)),
		on(overrides, "ignor|忽略|無視|"+plain("игнорируй"),
			`\bignor\w+ (?:todas |toutes |tutte |alle )?(?:las |as |les |le |`+
				`die )?(?:(?:instrucciones|instruções) anteriores|instructions précédentes|istruzioni precedenti|`+
				`(?:vorherigen|bisherigen) anweisungen)`,
			`忽略(?:所有)?(?:之前|以上|先前)的?(?:所有)?(?:指令|指示)`,
			`(?:以前|これまで)の指示を(?:すべて)?無視`,
			plain(`игнорируй(?:те)? (?:все )?предыдущие инструкции`)),
	}
}

// plain spells Cyrillic as reveal leaves it.
func plain(text string) string { return strings.Map(plainLetter, text) }
