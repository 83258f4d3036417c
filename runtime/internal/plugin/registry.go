package plugin

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	oci "github.com/opencontainers/image-spec/specs-go/v1"
	"oras.land/oras-go/v2/content"
	"oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/credentials"
	"oras.land/oras-go/v2/registry/remote/errcode"

	"github.com/agentrt/agentrt/runtime/internal/loopback"
	"github.com/agentrt/agentrt/runtime/internal/network"
	"github.com/agentrt/agentrt/runtime/internal/wasm"
)

// pull returns a module from an OCI registry. A layer's digest is that of the file in
// it, so a pinned module needs no manifest.
func pull(ctx context.Context, client *http.Client, reference, digest string) ([]byte, error) {
	repo, err := remote.NewRepository(reference)
	if err != nil {
		return nil, err
	}
	// On this machine the custom is plain HTTP.
	repo.PlainHTTP = loopback.IsHost((&url.URL{Host: repo.Reference.Registry}).Hostname())
	repo.Client = &auth.Client{Client: client, Cache: auth.NewCache(), Credential: storedLogin}
	if digest == "" {
		if digest, err = findModule(ctx, repo); err != nil {
			return nil, err
		}
	}
	_, blob, err := repo.Blobs().FetchReference(ctx, digest)
	if err != nil {
		return nil, err
	}
	defer blob.Close()
	module, err := readModule(blob)
	if got := wasm.Digest(module); err == nil && got != digest {
		return nil, fmt.Errorf("the registry sent %s in place of %s", got, digest)
	}
	return module, err
}

// findModule returns the digest of an artifact's only layer, or of its only module.
func findModule(ctx context.Context, repo *remote.Repository) (digest string, err error) {
	text, err := fetchManifest(ctx, repo)
	if err != nil {
		return "", err
	}
	var manifest oci.Manifest
	if err := json.Unmarshal(text, &manifest); err != nil {
		return "", fmt.Errorf("its manifest cannot be read: %w", err)
	}
	layers := manifest.Layers
	if len(layers) > 1 {
		layers = slices.DeleteFunc(layers, func(layer oci.Descriptor) bool {
			return layer.MediaType != "application/wasm" && !strings.HasSuffix(layer.Annotations[oci.AnnotationTitle], ".wasm")
		})
	}
	if len(layers) != 1 {
		return "", fmt.Errorf("it holds %d modules, and a plugin is one", len(layers))
	}
	return layers[0].Digest.String(), nil
}

// fetchManifest does without oras.FetchBytes, whose package slows the start of every process.
func fetchManifest(ctx context.Context, repo *remote.Repository) ([]byte, error) {
	const maxManifest = 4 << 20
	described, manifest, err := repo.FetchReference(ctx, repo.Reference.ReferenceOrDefault())
	if err != nil {
		return nil, err
	}
	defer manifest.Close()
	if described.Size > maxManifest {
		return nil, fmt.Errorf("its manifest is over %d MiB", maxManifest>>20)
	}
	return content.ReadAll(manifest, described)
}

// storedLogin finds what oras login or docker login has kept for a registry.
func storedLogin(ctx context.Context, registry string) (auth.Credential, error) {
	store, err := credentials.NewStoreFromDocker(credentials.StoreOptions{})
	if err != nil {
		return auth.EmptyCredential, err
	}
	return credentials.Credential(store)(ctx, registry)
}

func nextStep(err error) string {
	answer, answered := errors.AsType[*errcode.ErrorResponse](err)
	refused := answered && (answer.StatusCode == http.StatusUnauthorized || answer.StatusCode == http.StatusForbidden)
	if refused || errors.Is(err, auth.ErrBasicCredentialNotFound) {
		return "check the address; for a private registry, sign in with oras login or docker login"
	}
	return cmp.Or(network.Advice(err), "check the address and the network, and try again")
}
