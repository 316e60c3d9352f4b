from affectbench.cli import main

main(prog_name="affectbench")
