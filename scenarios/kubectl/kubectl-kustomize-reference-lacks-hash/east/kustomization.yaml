bases: [../base]
namePrefix: east-
