type Text = str_buffer[int]
