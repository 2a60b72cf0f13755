attribute[local] traced
