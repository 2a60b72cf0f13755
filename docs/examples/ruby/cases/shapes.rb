class Rectangle
  attr_reader :width, :height

  def initialize(width, height = width)
    @width = width
    @height = height
  end

  def area
    width * height
  end

  def perimeter
    2 * (width + height)
  end
end

puts [Rectangle.new(2), Rectangle.new(3, 4)].sum(&:area)
