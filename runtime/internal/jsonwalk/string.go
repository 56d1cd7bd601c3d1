package jsonwalk

import (
	"encoding/binary"
	"math/bits"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

// decoder decodes a document's strings. One without escapes is a view of the
// document; the others share one buffer, which decoding can only underfill.
type decoder struct {
	doc  []byte
	free []byte
}

const wordSize, blockSize = 8, 64

// A window starts with a block. Another fits at any uint8 offset, so the compiler checks no bounds.
type window [256 + blockSize]byte

// decode reads the string whose first byte is at start, and returns the offset past its closing quote.
func (d *decoder) decode(start int) (text string, end int, ok bool) {
	doc, at := d.doc, start
	for at+wordSize <= len(doc) && specialBytes(doc[at:]) == 0 {
		at += wordSize
	}
	for at < len(doc) && !isSpecial(doc[at]) {
		at++
	}
	if at == len(doc) {
		return "", 0, false
	}
	if doc[at] == '"' {
		return asString(doc[start:at]), at + 1, true
	}
	if d.free == nil {
		d.free = make([]byte, len(doc)-start)
	}
	out := d.free
	n := copy(out, doc[start:at])
	for at < len(doc) {
		read, written := decodeBlocks(out[n:], doc[at:])
		at, n = at+read, n+written
		switch c := doc[at]; {
		case c == '\\' && at+1 < len(doc) && unescaped[doc[at+1]] != 0:
			out[n] = unescaped[doc[at+1]]
			at, n = at+2, n+1
		case c == '\\':
			r, size := decodeUnicode(doc[at:])
			if size == 0 {
				return "", 0, false
			}
			at, n = at+size, n+utf8.EncodeRune(out[n:], r)
		case c == '"':
			d.free = out[n:]
			return asString(out[:n]), at + 1, true
		case c < ' ':
			return "", 0, false
		default:
			out[n] = c
			at, n = at+1, n+1
		}
	}
	return "", 0, false
}

// decodeBlocks decodes plain bytes and escapes of one letter, up to anything else or to near the end of in.
// Source code has an escape every few bytes. Finding a block's all at once, and copying more than is
// needed after each, spares a mispredicted branch apiece.
func decodeBlocks(out, in []byte) (read, written int) {
	for len(in)-read >= len(window{}) {
		from, to := (*window)(in[read:]), (*window)(out[written:])
		var used, filled uint8
		copyBlock(to, 0, from, 0)
		for special := specialsInBlock(from); special != 0; {
			at := uint8(bits.TrailingZeros64(special))
			filled += at - used
			letter := unescaped[from[at+1]]
			if from[at] != '\\' || letter == 0 {
				return read + int(at), written + int(filled)
			}
			to[filled] = letter
			used, filled = at+2, filled+1
			copyBlock(to, filled, from, used)
			special &^= 3 << (at % blockSize)
		}
		// The last escape may end in the next block.
		end := max(used, blockSize)
		read, written = read+int(end), written+int(filled+end-used)
	}
	return read, written
}

// copyBlock copies in pieces that the compiler turns into single instructions.
func copyBlock(to *window, at uint8, from *window, start uint8) {
	type piece = [blockSize / 4]byte
	dst, src := (*[blockSize]byte)(to[at:]), (*[blockSize]byte)(from[start:])
	*(*piece)(dst[:]) = piece(src[:])
	*(*piece)(dst[16:]) = piece(src[16:])
	*(*piece)(dst[32:]) = piece(src[32:])
	*(*piece)(dst[48:]) = piece(src[48:])
}

// specialsInBlock has a bit for each special byte of the block, and now and then for the byte behind one.
func specialsInBlock(block *window) uint64 {
	word := func(at int) uint64 {
		const gatherTops = 0x0002040810204081
		return specialBytes(block[at:]) * gatherTops >> 56 << at
	}
	return word(0) | word(8) | word(16) | word(24) | word(32) | word(40) | word(48) | word(56)
}

var unescaped = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

func isSpecial(c byte) bool { return c < ' ' || c == '"' || c == '\\' }

// specialBytes is isSpecial for the first eight bytes at once. It sets the top bit of each
// special byte. A borrow may set that of the next byte too.
func specialBytes(b []byte) uint64 {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	word := binary.LittleEndian.Uint64(b)
	quote, slash := word^(ones*'"'), word^(ones*'\\')
	return ((word - ones*' ') | (quote - ones) | (slash - ones)) &^ word & tops
}

const unicodeEscapeSize = len(`\u0000`)

// decodeUnicode reads a \u escape or a surrogate pair of them. The size is 0 if there is none.
func decodeUnicode(b []byte) (r rune, size int) {
	r, ok := codeUnit(b)
	if !ok {
		return 0, 0
	}
	if utf16.IsSurrogate(r) {
		low, _ := codeUnit(b[unicodeEscapeSize:])
		if r = utf16.DecodeRune(r, low); r != utf8.RuneError {
			return r, 2 * unicodeEscapeSize
		}
	}
	return r, unicodeEscapeSize
}

func codeUnit(b []byte) (rune, bool) {
	if len(b) < unicodeEscapeSize || b[0] != '\\' || b[1] != 'u' {
		return 0, false
	}
	unit, err := strconv.ParseUint(asString(b[2:unicodeEscapeSize]), 16, 16)
	return rune(unit), err == nil
}
