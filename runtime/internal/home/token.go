package home

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// TokenFile holds the token of each serve process that uses this state folder.
func TokenFile(home string) string { return filepath.Join(home, "token") }

// Token returns what is in [TokenFile], and makes that first if there is none.
func Token(home string) (string, error) {
	token, err := os.ReadFile(TokenFile(home))
	if !errors.Is(err, fs.ErrNotExist) {
		return checkToken(home, token, err)
	}
	if err := os.MkdirAll(home, 0o700); err != nil {
		return "", err
	}
	temp, err := os.CreateTemp(home, "token-")
	if err != nil {
		return "", err
	}
	defer os.Remove(temp.Name())
	_, err = temp.WriteString(rand.Text())
	if err := errors.Join(err, temp.Sync(), temp.Close()); err != nil {
		return "", err
	}
	// Of two processes that start together, both get the first one's.
	if err := os.Link(temp.Name(), TokenFile(home)); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", err
	}
	token, err = os.ReadFile(TokenFile(home))
	return checkToken(home, token, err)
}

func checkToken(home string, text []byte, err error) (string, error) {
	const shortest = 16
	token := strings.TrimSpace(string(text))
	if err == nil && len(token) < shortest {
		err = fmt.Errorf("%s: the token has fewer than %d characters\n  delete the file to get a new one", TokenFile(home), shortest)
	}
	return token, err
}
