def balance(deposit, rate:, years: 10)
  years.times do
    deposit += deposit * rate / 100.0
  end
  deposit.round(2)
end

puts "après dix ans : #{balance(1_000, rate: 3)}"
