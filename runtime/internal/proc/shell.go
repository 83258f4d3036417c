package proc

// Shell returns the [Spec.Path] and [Spec.Args] that run a command line: in
// bash if there is one, or else sh. It is a POSIX shell on Windows too, because
// that is the language in which the policy judges commands.
func Shell(command string) (path string, args []string, err error) {
	path, err = findShell()
	if err != nil {
		return "", nil, err
	}
	// Without "--", a line that begins with a dash would be read as options.
	return path, []string{"-c", "--", command}, nil
}
