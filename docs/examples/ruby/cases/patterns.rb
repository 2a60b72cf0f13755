def describe(value)
  case value
  in [] then "nothing"
  in [Integer => only] then "just #{only}"
  in [first, *] then "starts with #{first}"
  in {name:, "age": 0..17} then "young #{name}"
  in {name: String => name, **nil} then name
  end
end

def year(text)
  if /(?<digits>\d{4})/ =~ text
    digits.to_i
  end
end

def totals(rows)
  rows.each_with_object({}) do |(name, (low, *rest)), sums; spare|
    sums[name] = low - -1
  rescue TypeError
    next
  end
end
