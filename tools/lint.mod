module github.com/matchd/matchd

go 1.26
