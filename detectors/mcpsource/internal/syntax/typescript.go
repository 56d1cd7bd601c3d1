package syntax

import "github.com/ov-guard/ov/detectors/internal/words"

// maxTypeTokens bounds each look ahead for a type, which may turn out to be a comparison.
const maxTypeTokens = 256

// skipType steps over one TypeScript type.
func (p *parser) skipType() {
	for range maxTypeTokens {
		switch p.text() {
		case "|", "&", "keyof", "typeof", "readonly", "new", "asserts", "infer", "unique", "-":
			p.at++
			continue
		}
		if !p.more() || p.token().kind == operatorToken {
			return
		}
		parenthesised := p.text() == "("
		p.skip()
		if p.text() == "<" {
			p.at = p.afterTypeArguments()
		}
		for p.text() == "[" && !p.token().startsLine {
			p.skip()
		}
		next := p.text()
		continues := words.Among(next, ". | & is") || next == "=>" && parenthesised
		if !continues {
			return
		}
		p.at++
	}
}

// afterTypeArguments returns the index after the "<...>" that starts at the next token,
// or that token's own index if it starts no such list.
func (p *parser) afterTypeArguments() int {
	depth := 0
	for i, steps := p.at, 0; i < p.end && steps < maxTypeTokens; i, steps = i+1, steps+1 {
		switch t := p.tokens[i]; p.textAt(i) {
		case "<":
			depth++
		case ">":
			if depth--; depth == 0 {
				return i + 1
			}
		case ";", "&&", "||", "+", "==", "===":
			return p.at
		default:
			if t.kind == openToken || t.kind == templateToken {
				i = int(t.partner)
			}
		}
	}
	return p.at
}

// skipTypeDeclaration steps over an interface or a type alias.
func (p *parser) skipTypeDeclaration() {
	if p.at += 2; p.text() == "<" {
		p.at = p.afterTypeArguments()
	}
	for p.accept("=") || p.accept("extends") || p.accept(",") {
		p.skipType()
	}
	if p.text() == "{" {
		p.skip()
	}
}
