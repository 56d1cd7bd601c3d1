package team

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"strings"

	"github.com/ov-guard/ov/ov/internal/endpoint"
	"github.com/ov-guard/ov/ov/internal/policy/bundle"
	"github.com/ov-guard/ov/ov/internal/policy/membership"
	"github.com/ov-guard/ov/ov/internal/statefile"
	"github.com/ov-guard/ov/ov/internal/weburl"
)

// download is what a source gave. file is nil if it still has the bundle whose ETag was sent.
type download struct {
	file []byte
	etag string
}

func isURL(source string) bool { return strings.Contains(source, "://") }

// resolve checks a source as the user typed it, and returns the form to store.
func resolve(source string) (string, error) {
	if source = strings.TrimPrefix(source, "file://"); !isURL(source) {
		return filepath.Abs(source)
	}
	return source, weburl.Check(source)
}

func fetchBundle(source, token, etag string) (download, error) {
	if !isURL(source) {
		file, err := statefile.Read(source, bundle.MaxSize)
		return download{file: file}, err
	}
	address, err := endpoint.Parse(source)
	if err != nil {
		return download{}, err
	}
	request := &http.Request{Method: http.MethodGet, URL: address, Header: http.Header{}}
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	if etag != "" {
		request.Header.Set("If-None-Match", etag)
	}
	response, err := endpoint.Do(request)
	if err != nil {
		return download{}, err
	}
	defer func() { _ = response.Body.Close() }()
	switch status := response.StatusCode; {
	case status == http.StatusNotModified && etag != "":
		return download{etag: etag}, nil
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return download{}, fmt.Errorf("%w; give a valid bearer token to `ov policy join --token-file`",
			endpoint.Refusal(response))
	case status != http.StatusOK:
		return download{}, endpoint.Refusal(response)
	}
	file, err := io.ReadAll(io.LimitReader(response.Body, bundle.MaxSize+1))
	if err != nil {
		return download{}, fmt.Errorf("the download was cut short: %w", err)
	}
	if len(file) > bundle.MaxSize {
		return download{}, errors.New("the download is larger than any bundle")
	}
	return download{file, response.Header.Get("ETag")}, nil
}

// credential is a bearer token, kept with the one source that may receive it.
type credential struct {
	statefile.Format
	Source string `json:"source"`
	Token  string `json:"token"`
}

func tokenFor(f membership.Files, source string) string {
	var c credential
	if statefile.Load(f.Token(), membership.Version, &c) != nil || c.Source != source {
		return "" // The server's refusal then says how to give one.
	}
	return c.Token
}
