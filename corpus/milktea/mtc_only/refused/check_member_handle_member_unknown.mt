enum Heat:
    low
    high

function brew() -> void:
    inline for member in members_of(Heat):
        let width = member.width
