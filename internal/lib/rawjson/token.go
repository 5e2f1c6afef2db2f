package rawjson

import (
	"encoding/binary"
	"math/bits"
	"strings"

	"github.com/segmentio/asm/ascii"
)

// invalid is what a function that skips a token returns, in place of the position after it, if the token is malformed.
const invalid = -1

// byteAt returns 0 past the end of the text.
func byteAt(text string, at int) byte {
	if uint(at) < uint(len(text)) {
		return text[at]
	}
	return 0
}

// nextToken skips space, and returns the position and the first byte of what follows.
func nextToken(text string, at int) (int, byte) {
	for ; uint(at) < uint(len(text)); at++ {
		if b := text[at]; b > ' ' || b != ' ' && b != '\t' && b != '\r' && b != '\n' {
			return at, b
		}
	}
	return at, 0
}

func skipLiteral(text string, at int, word string) int {
	if !strings.HasPrefix(text[at:], word) {
		return invalid
	}
	return at + len(word)
}

func skipNumber(text string, at int) int {
	if byteAt(text, at) == '-' {
		at++
	}
	if byteAt(text, at) == '0' {
		at++
	} else {
		at = skipDigits(text, at)
	}
	if byteAt(text, at) == '.' {
		at = skipDigits(text, at+1)
	}
	if b := byteAt(text, at); b != 'e' && b != 'E' {
		return at
	}
	at++
	if b := byteAt(text, at); b == '+' || b == '-' {
		at++
	}
	return skipDigits(text, at)
}

func skipDigits(text string, start int) int {
	at := start
	for byteAt(text, at)-'0' <= 9 {
		at++
	}
	if at == start {
		return invalid
	}
	return at
}

// skipString takes the position of the opening quote. It has its own copy of the loop in unescapedLength,
// since most strings are so short that the call would cost a tenth of all validation.
func skipString(text string, at int) int {
	at++
	blockEnd := at + blockSize
	for {
		if at+8 > len(text) {
			at += unescapedLength(text[at:])
		} else if special := specialBytes(text[at : at+8]); special != 0 {
			at += bits.TrailingZeros64(special) / 8
		} else {
			at += 8
			if at >= blockEnd {
				at = skipPlainBlocks(text, at)
				blockEnd = at + blockSize
			}
			continue
		}
		if byteAt(text, at) == '"' {
			return at + 1
		}
		length := escapeLength(text[at:])
		if length == 0 {
			return invalid
		}
		at += length
	}
}

// blockSize is the length from which three searches by vector instructions are faster than specialBytes.
const blockSize = 1024

// skipPlainBlocks skips the blocks that are printable ASCII and need no escape, as those of an image in base64 are.
func skipPlainBlocks(text string, at int) int {
	for ; at+blockSize <= len(text); at += blockSize {
		block := text[at : at+blockSize]
		if strings.IndexByte(block, '"') >= 0 || strings.IndexByte(block, '\\') >= 0 || !ascii.ValidPrintString(block) {
			break
		}
	}
	return at
}

var isShortEscape = [256]bool{'"': true, '\\': true, '/': true, 'b': true, 'f': true, 'n': true, 'r': true, 't': true}

// escapeLength returns the length of the escape that text starts with, or 0 if there is none.
func escapeLength(text string) int {
	switch {
	case len(text) < 2 || text[0] != '\\':
		return 0
	case isShortEscape[text[1]]:
		return 2
	case text[1] == 'u' && len(text) >= 6 && isHex(text[2]) && isHex(text[3]) && isHex(text[4]) && isHex(text[5]):
		return 6
	}
	return 0
}

func isHex(b byte) bool { return b-'0' <= 9 || b-'a' <= 5 || b-'A' <= 5 }

// unescapedLength returns how many bytes come before the first quote, backslash or control character.
func unescapedLength(text string) int {
	at := 0
	for ; at+8 <= len(text); at += 8 {
		if special := specialBytes(text[at : at+8]); special != 0 {
			return at + bits.TrailingZeros64(special)/8
		}
	}
	for at < len(text) && text[at] >= ' ' && text[at] != '"' && text[at] != '\\' {
		at++
	}
	return at
}

// specialBytes takes eight bytes. Its lowest set bit is in the first that is a quote, backslash or control character.
func specialBytes(eight string) uint64 {
	const ones = 0x0101010101010101
	const highBits = 0x8080808080808080
	word := binary.LittleEndian.Uint64([]byte(eight))
	// A subtraction borrows from a byte's high bit where the byte is too small.
	controls := word - ones*' '
	quotes := (word ^ ones*'"') - ones
	backslashes := (word ^ ones*'\\') - ones
	return (controls | quotes | backslashes) &^ word & highBits
}
