package blackbox

// reportingCalls change the books of every warehouse and channel, so no scoped token may make them.
func reportingCalls() generators {
	month := fixed(`"month": "2020-01"`)
	return generators{"CloseMonth": month, "ReopenMonth": month, "Rebuild": fixed("")}
}
