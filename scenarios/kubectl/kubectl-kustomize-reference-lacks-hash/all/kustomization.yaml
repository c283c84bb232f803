bases: [../east, ../west]
