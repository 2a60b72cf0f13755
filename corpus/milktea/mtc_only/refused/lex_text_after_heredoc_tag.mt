const TEXT: str = <<-END tea
END
