"""What many results add up to: the run over a corpus, its ledger, gates, shards and ranking."""
