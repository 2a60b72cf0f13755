abstract class Shape {
    abstract area(): number;
    private sides = 0;
}
class Circle extends Shape {}
class Square extends Shape {
    area() { return "wide"; }
}
new Shape().sides;
