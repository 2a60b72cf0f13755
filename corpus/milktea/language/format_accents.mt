# In a heredoc, the column of an interpolation counts characters, and not bytes.
function main() -> int:
    let price = 3
    let _ = f<<-TEXT
        café: #{price}, thé: #{price + 1}
    TEXT
    return 0
