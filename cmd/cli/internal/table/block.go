package table

import (
	"bytes"
	"iter"
)

// Block is a run of whole lines. Its text is overwritten by a later block.
type Block struct {
	text    []byte
	line    int
	newline byte
}

// cut takes the first line, with its line end.
func (b *Block) cut() (line []byte) {
	end := bytes.IndexByte(b.text, b.newline) + 1
	if end == 0 {
		end = len(b.text)
	}
	line, b.text, b.line = b.text[:end], b.text[end:], b.line+1
	return line
}

// Lines takes and yields each line that is not empty, with its number and without its line end. The loop's body
// may take further lines, by Pairs or Column.
func (b *Block) Lines() iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		for len(b.text) > 0 {
			line := b.cut()
			end := len(line)
			if line[end-1] == b.newline {
				end--
			}
			if end > 0 && line[end-1] == '\r' {
				end--
			}
			if end > 0 && !yield(b.line-1, line[:end]) {
				return
			}
		}
	}
}

// lineEnd returns what ends the block's next line.
func (b *Block) lineEnd() string {
	if b.newline == '\r' {
		return "\r"
	}
	if end := bytes.IndexByte(b.text, '\n'); end > 0 && b.text[end-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}
