import shapes
from shapes import *

print(Vector(1, 2) * 3, Turn.LEFT.opposite(), Square.unit().area())
print(shapes.length(Node(1, Node(2))), length(None))
print(largest([Circle(1), Square(2, name="box")], Size.SMALL))
