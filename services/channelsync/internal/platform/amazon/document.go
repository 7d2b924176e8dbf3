package amazon

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxDocumentBytes bounds a document once it is unpacked. 100,000 listings take about 200 MiB.
const maxDocumentBytes = 2 << 30

var gzipMagic = []byte{0x1f, 0x8b}

// document is where Amazon has put a report, or the result of a feed. The address lasts five minutes.
type document struct {
	URL string `json:"url"`
}

// download streams a document to read, unpacked and as UTF-8. One that is cut short gives an error, not io.EOF.
func (a *Adapter) download(ctx context.Context, d document, read func(io.Reader) error) error {
	response, err := a.session.Download(ctx, d.URL)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	body, err := unpacked(response.Body)
	if err != nil {
		return fmt.Errorf("unpack a document: %w", err)
	}
	text, err := asUTF8(http.MaxBytesReader(nil, io.NopCloser(body), maxDocumentBytes), response.Header.Get("Content-Type"))
	if err != nil {
		return err
	}
	return read(text)
}

// unpacked goes by the bytes rather than by compressionAlgorithm, since the HTTP client may have unpacked them already.
func unpacked(body io.Reader) (io.Reader, error) {
	buffered := bufio.NewReader(body)
	start, err := buffered.Peek(len(gzipMagic))
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if bytes.Equal(start, gzipMagic) {
		return gzip.NewReader(buffered)
	}
	return buffered, nil
}

// asUTF8 decodes the charset that is stated: Cp1252 in Europe and Windows-31J in Japan, or else UTF-8.
func asUTF8(body io.Reader, contentType string) (io.Reader, error) {
	charset := "utf-8"
	_, parameters, err := mime.ParseMediaType(contentType)
	if err == nil && parameters["charset"] != "" {
		charset = parameters["charset"]
	}
	encoding, err := htmlindex.Get(charset)
	if err != nil {
		return nil, fmt.Errorf("the document's charset %.40q is unknown", charset)
	}
	return transform.NewReader(body, unicode.BOMOverride(encoding.NewDecoder())), nil
}
