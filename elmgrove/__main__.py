from elmgrove.cli import main

main()
