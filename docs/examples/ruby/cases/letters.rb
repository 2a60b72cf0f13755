def letter(name, items)
  <<~TEXT
    Dear #{name},
      you have ordered:
    #{items.join(", ")}
  TEXT
end

def signature
  <<~TEXT
    Yours, \
    the shop

      (open daily)
  TEXT
end

def stock
  %W[nails
     screws\ #{4}
     glue]
end
