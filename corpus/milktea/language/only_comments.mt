# Nothing but a comment, in UTF-8: 珍珠奶茶

