bases: [../base]
namePrefix: west-
