amis = [
  { id = "ami-0abc1234" },
  { id = "ami-0def5678", region = "eu-west-1" },
]
