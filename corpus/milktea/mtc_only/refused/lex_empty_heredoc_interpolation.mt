const NOTE: str = f<<-NOTE
    Dear #{ },
NOTE
