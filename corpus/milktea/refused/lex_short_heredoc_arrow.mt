# A heredoc opens with two angle brackets.
const GREETING: cstr = c<-TEXT
