package agent

import (
	"bytes"
	"io"
	"slices"
	"sync"
)

const chunkSize = 32 << 10

// Every session's transcript is read for each listing, and fresh memory would cost more than the reading.
var chunks = sync.Pool{New: func() any { return new([chunkSize]byte) }}

// backwards calls visit with each line that lies between two offsets, last
// first, until it returns false. A line is valid only during its call.
func backwards(file io.ReaderAt, from, to int64, visit func(line []byte, offset int64) bool) error {
	buffer := chunks.Get().(*[chunkSize]byte)
	defer chunks.Put(buffer)
	lineEnd := to
	var long []byte
	for end := to; end > from; {
		start := max(from, end-chunkSize)
		chunk := buffer[:end-start]
		if _, err := file.ReadAt(chunk, start); err != nil {
			return err
		}
		for _, lineStart := range slices.Backward(lineStarts(chunk, start, start == from)) {
			var line []byte
			if lineEnd <= end {
				line = chunk[lineStart-start : lineEnd-start]
			} else {
				long = slices.Grow(long[:0], int(lineEnd-lineStart))[:lineEnd-lineStart]
				if _, err := file.ReadAt(long, lineStart); err != nil {
					return err
				}
				line = long
			}
			if len(line) > 0 && !visit(line, lineStart) {
				return nil
			}
			lineEnd = lineStart - 1
		}
		end = start
	}
	return nil
}

// lineStarts gives the offset in the file of each line that follows a line break in chunk.
func lineStarts(chunk []byte, offset int64, first bool) []int64 {
	var starts []int64
	if first {
		starts = append(starts, offset)
	}
	for at := bytes.IndexByte(chunk, '\n'); at >= 0; at = bytes.IndexByte(chunk, '\n') {
		chunk, offset = chunk[at+1:], offset+int64(at+1)
		starts = append(starts, offset)
	}
	return starts
}
