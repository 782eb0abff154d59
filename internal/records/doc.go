// Package records holds the generated messages that the server stores. Clients never see them.
package records
