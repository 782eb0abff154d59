// Package web serves the built page, which is embedded. It holds no state, and the page that it serves
// may talk to this server alone.
package web

import (
	"bytes"
	"compress/gzip"
	"embed"
	"io/fs"
	"mime"
	"net/http"
	"path"
	"strconv"
	"strings"
	"sync"
)

//go:embed dist
var dist embed.FS

// policy lets no text become script or style. Compiling WebAssembly is for the duel's prediction.
const policy = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self'; " +
	"connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// gzipped has every file by path, compressed when it is first asked for.
var gzipped = func() map[string]func() []byte {
	files := map[string]func() []byte{}
	_ = fs.WalkDir(dist, "dist", func(name string, entry fs.DirEntry, _ error) error { // Nothing embedded fails to read.
		if !entry.IsDir() {
			files[name] = sync.OnceValue(func() []byte { return compress(name) })
		}
		return nil
	})
	return files
}()

func compress(name string) []byte {
	var packed bytes.Buffer
	data, _ := dist.ReadFile(name)
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write(data)
	_ = writer.Close()
	return packed.Bytes()
}

// Serve answers with one of the page's files. A browser that asks for any other path gets the page
// itself, which reads its own URL.
func Serve(w http.ResponseWriter, r *http.Request) {
	// A file under assets is named for its content.
	name, caching := "dist"+r.URL.Path, "public, max-age=31536000, immutable"
	asset := strings.HasPrefix(r.URL.Path, "/assets/")
	if !asset && (r.URL.Path == "/" || strings.Contains(r.Header.Get("Accept"), "text/html")) {
		name, caching = "dist/index.html", "no-cache"
	} else if !asset {
		name = ""
	}
	if gzipped[name] == nil || r.Method != http.MethodGet && r.Method != http.MethodHead {
		http.NotFound(w, r)
		return
	}

	header := w.Header()
	header.Set("Content-Security-Policy", policy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("Cache-Control", caching)
	header.Set("Content-Type", mime.TypeByExtension(path.Ext(name)))
	header.Add("Vary", "Accept-Encoding")
	var body []byte
	if strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		header.Set("Content-Encoding", "gzip")
		body = gzipped[name]()
	} else {
		body, _ = dist.ReadFile(name)
	}
	header.Set("Content-Length", strconv.Itoa(len(body)))
	_, _ = w.Write(body)
}
