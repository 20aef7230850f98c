from parlour_ops.cli import main

main()
