const MENU: str = <<-MENU
    oolong
