interface Brewer:
    async function brew() -> void
