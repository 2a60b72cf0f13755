type Job = Task[3]
