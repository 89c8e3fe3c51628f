<sudoku><givens>....84....5..31.68...2....351..............7..86...53..6.7..14.7...5.....34......</givens><group sum="3"><cell row="0" col="0"/><cell row="0" col="1"/></group></sudoku>
