package server

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"
	"github.com/rs/cors"

	"github.com/matchd/matchd/internal/api"
	"github.com/matchd/matchd/internal/profiles"
	"github.com/matchd/matchd/internal/session"
	"github.com/matchd/matchd/web"
)

// readyTimeout is how long the store has to answer a readiness probe.
const readyTimeout = time.Second

func (s *Server) route(mux *http.ServeMux, sessions *session.Sessions) {
	s.node.Register(mux, s.hub)
	mux.HandleFunc("GET /ws", func(w http.ResponseWriter, r *http.Request) { s.hub.Accept(w, r, sessions.Serve) })
	mux.HandleFunc("/", web.Serve)
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	mux.HandleFunc("GET /readyz", s.ready)

	mux.Handle("GET /metrics", s.forAdmin(promhttp.HandlerFor(s.metrics, promhttp.HandlerOpts{})))
	stopping, stop := context.WithCancel(context.Background())
	s.http.RegisterOnShutdown(stop)
	mux.Handle("GET /debug/pprof/", s.forAdmin(profiles.Handler(stopping.Done())))
}

func (s *Server) forAdmin(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.auth.IsAdmin(api.BearerToken(r.Header)) {
			next.ServeHTTP(w, r)
			return
		}
		w.Header().Set("WWW-Authenticate", "Bearer")
		http.Error(w, `this page needs "Authorization: Bearer <admin key>"`, http.StatusUnauthorized)
	})
}

func (s *Server) ready(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), readyTimeout)
	defer cancel()
	switch err := s.node.Ready(); {
	case err != nil:
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
	case s.stopping.Load():
		http.Error(w, "the server is shutting down", http.StatusServiceUnavailable)
	case s.store.Ping(ctx) != nil:
		http.Error(w, "the store is unavailable", http.StatusServiceUnavailable)
	default:
		fmt.Fprintln(w, "ready")
	}
}

// origins is the one list of web origins, for both CORS and the WebSocket.
type origins struct{ cors *cors.Cors }

func newOrigins(allowed []string) origins {
	options := cors.Options{
		AllowedOrigins: allowed, MaxAge: int(time.Hour.Seconds()),
		ExposedHeaders: []string{api.RenewedTokenHeader},
		AllowedHeaders: []string{"Authorization", "Content-Type", "Connect-Protocol-Version", "Connect-Timeout-Ms"},
	}
	if len(allowed) == 0 { // The library takes an empty list for every origin.
		options.AllowOriginFunc = func(string) bool { return false }
	}
	return origins{cors.New(options)}
}

// allow passes a request from an allowed page, from the server's own, or from no page at all.
func (o origins) allow(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	page, err := url.Parse(origin)
	return origin == "" || err == nil && strings.EqualFold(page.Host, r.Host) || o.cors.OriginAllowed(r)
}
