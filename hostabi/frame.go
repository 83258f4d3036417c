package hostabi

import (
	"encoding/binary"
	"errors"
)

const framePrefix = 8

// AppendFrame appends one frame to dst: the lengths of header and body as
// little-endian uint32s, then both. The header is a JSON object whose "type"
// names the event or action. The body is raw, so that a provider's bytes are
// never escaped into an envelope.
func AppendFrame(dst, header, body []byte) []byte {
	dst = binary.LittleEndian.AppendUint32(dst, uint32(len(header)))
	dst = binary.LittleEndian.AppendUint32(dst, uint32(len(body)))
	return append(append(dst, header...), body...)
}

// CutFrame splits the first frame off a batch. The results alias batch.
func CutFrame(batch []byte) (header, body, rest []byte, err error) {
	if len(batch) < framePrefix {
		return nil, nil, nil, errors.New("a frame is cut off within its lengths")
	}
	headerEnd := framePrefix + uint64(binary.LittleEndian.Uint32(batch))
	bodyEnd := headerEnd + uint64(binary.LittleEndian.Uint32(batch[4:]))
	if bodyEnd > uint64(len(batch)) {
		return nil, nil, nil, errors.New("a frame claims more bytes than its batch holds")
	}
	return batch[framePrefix:headerEnd:headerEnd], batch[headerEnd:bodyEnd:bodyEnd], batch[bodyEnd:], nil
}
