external

attribute[field] unit
