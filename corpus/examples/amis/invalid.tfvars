amis = [
  { id = "ami-0abc1234" },
  { id = "ubuntu-24.04" },
]
