package job

// Staged returns a copy that works as it must with a bubblewrap older than 0.11.
func (s Sandbox) Staged() *Sandbox {
	s.overlays = false
	return &s
}
