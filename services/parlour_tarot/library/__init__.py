"""libtarot's model: one deal as an accumulation of events, known in whole or in part."""
