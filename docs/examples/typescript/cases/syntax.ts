const total = (1 + ;
let names = ["a", "b";
