package session

import "io"

// SkipTraceTo leaves a hole in the trace up to an offset, in place of hours of frames.
func (s *Session) SkipTraceTo(offset int64) error {
	done := make(chan error)
	s.inbox.post(func() {
		_, err := s.trace.file.Seek(offset, io.SeekStart)
		done <- err
	})
	return <-done
}
