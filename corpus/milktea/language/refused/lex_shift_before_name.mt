# mtc loses lines after `<<-NAME` where no heredoc may start, and so never sees the bracket close.
(a<<-b
)
lost
lost
found
