package fetch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/ov-guard/ov/ov/internal/endpoint"
	"github.com/ov-guard/ov/ov/internal/mcp/source"
	"github.com/ov-guard/ov/ov/internal/weburl"
)

type pypiFile struct {
	Filename, URL string
	Digests       struct{ SHA256 string }
}

var errNotListed = errors.New("the Python index has no such package or version")

// PyPI downloads a release from the first of the indexes that has the package, as uv does.
// A later one is asked only once the earlier are known to lack it, since the name may be private.
func PyPI(ctx context.Context, indexes []string, name, version string) (*source.Package, error) {
	last := len(indexes) - 1
	for _, index := range indexes[:last] {
		p, err := fromIndex(ctx, index, name, version)
		if !errors.Is(err, errNotListed) {
			return p, err
		}
		if err := lacks(ctx, index, name); err != nil {
			return p, err
		}
	}
	return fromIndex(ctx, indexes[last], name, version)
}

// lacks returns nil only if an index says that it has no release of a package. Not every index has the JSON API.
func lacks(ctx context.Context, index, name string) error {
	base, err := url.Parse(strings.TrimRight(index, "/"))
	if err != nil {
		return errNoURL
	}
	for _, page := range [...]*url.URL{base.JoinPath(name + "/"), jsonPage(base, name, "")} {
		if _, err := download(ctx, page, source.MaxFile); err == nil {
			return errors.New("the Python index that has this package does not serve that release by PyPI's JSON API")
		} else if !errors.Is(err, errNotListed) {
			return err
		}
	}
	return nil
}

var errNoURL = errors.New("the Python index's address is not a URL")

func jsonPage(index *url.URL, name, version string) *url.URL {
	if path.Base(index.Path) == "simple" {
		index = index.JoinPath("..")
	}
	return index.JoinPath("pypi", name, version, "json")
}

// fromIndex downloads a release from an index that has PyPI's JSON API. The index's address may hold a login.
func fromIndex(ctx context.Context, index, name, version string) (*source.Package, error) {
	p := &source.Package{}
	base, err := url.Parse(index)
	if err != nil {
		return p, errNoURL
	}
	page := jsonPage(base, name, version)
	content, err := download(ctx, page, source.MaxFile)
	if err != nil {
		return p, err
	}
	var answer struct {
		Info struct{ Version string }
		URLs []pypiFile
	}
	if json.Unmarshal(content, &answer) != nil || !validVersion(answer.Info.Version) || len(answer.URLs) == 0 {
		return p, errors.New("the Python index lists no files for this release")
	}
	p.Version = answer.Info.Version
	file := slices.MaxFunc(answer.URLs, func(a, b pypiFile) int { return a.preference() - b.preference() })
	address, err := page.Parse(file.URL)
	if err != nil {
		return p, errors.New("the Python index gave no address for this release")
	}
	archive, err := download(ctx, address, source.MaxArchive)
	if errors.Is(err, source.ErrTooLarge) {
		return p, err
	} else if err != nil {
		return p, errors.New("the release's file could not be downloaded") // its address is the package's text
	}
	if p.Digest = source.DigestOf(archive); file.Digests.SHA256 == "" {
		return p, errors.New("the Python index gave no digest for this release")
	} else if !strings.EqualFold(p.Digest, "sha256:"+file.Digests.SHA256) {
		return p, source.ErrMismatch
	}
	return p, p.Unpack(archive)
}

// preference ranks a release's files as an installer does: a wheel before the source.
func (f pypiFile) preference() int {
	switch {
	case strings.HasSuffix(f.Filename, "-none-any.whl"):
		return 2
	case strings.HasSuffix(f.Filename, ".whl"):
		return 1
	}
	return 0
}

func download(ctx context.Context, address *url.URL, limit int64) ([]byte, error) {
	bare := *address
	bare.User = nil
	if err := weburl.Check(bare.String()); err != nil {
		return nil, fmt.Errorf("the Python index: %w", err)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, bare.String(), nil)
	if err != nil {
		return nil, err
	}
	if password, ok := address.User.Password(); ok {
		request.SetBasicAuth(address.User.Username(), password)
	}
	response, err := endpoint.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	switch {
	case response.StatusCode == http.StatusNotFound:
		return nil, errNotListed
	case response.StatusCode != http.StatusOK:
		return nil, endpoint.Refusal(response)
	case response.ContentLength > limit:
		return nil, source.ErrTooLarge
	}
	return readAll(response.Body, limit)
}
